"""Turns the package into an OCI image archive: image.py PACKAGE TOOLCHAIN ARCHIVE"""

import gzip
import hashlib
import io
import json
import pathlib
import sys
import tarfile

# The number that distroless images give their user.
USER = 65532
MEDIA = "application/vnd.oci.image."
HOME = "opt/delta-policy"
# The package has every library but glibc, which the toolchain's system root has.
GLIBC = [
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libdl.so.2",
    "libm.so.6",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
]

Files = dict[str, bytes]


def root_files(package: pathlib.Path, toolchain: pathlib.Path) -> Files:
    glibc = toolchain / "x86_64-conda-linux-gnu/sysroot/lib64"
    files = {f"lib64/{name}": (glibc / name).read_bytes() for name in GLIBC}
    files["etc/ssl/certs/ca-certificates.crt"] = (toolchain / "ssl/cacert.pem").read_bytes()
    files["etc/passwd"] = f"nonroot:x:{USER}:{USER}::/:/sbin/nologin\n".encode()
    files["etc/group"] = f"nonroot:x:{USER}:\n".encode()
    files["etc/nsswitch.conf"] = b"hosts: files dns\n"
    with tarfile.open(package) as packed:
        for member in packed:
            if content := packed.extractfile(member):
                files[f"{HOME}/{member.name.partition('/')[2]}"] = content.read()
    return files


def tar_of(files: Files, *, with_tmp: bool = False) -> bytes:
    """Root owns everything and no time is kept, so the same files give the same digest."""
    folders = {str(each) for name in files for each in pathlib.PurePosixPath(name).parents[:-1]}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        if with_tmp:
            # The gate for S3 keeps a large commit there.
            member = tarfile.TarInfo("tmp")
            member.type, member.mode = tarfile.DIRTYPE, 0o1777
            archive.addfile(member)
        for name in sorted(folders | files.keys()):
            member, content = tarfile.TarInfo(name), files.get(name, b"")
            member.type = tarfile.DIRTYPE if name in folders else tarfile.REGTYPE
            member.mode = 0o755 if name in folders or content.startswith(b"\x7fELF") else 0o644
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def digest_of(content: bytes) -> str:
    return "sha256:" + hashlib.sha256(content).hexdigest()


def image_files(root: Files, version: str) -> Files:
    files: Files = {}

    def store(kind: str, content: bytes) -> dict[str, object]:
        files["blobs/" + digest_of(content).replace(":", "/")] = content
        return {"mediaType": MEDIA + kind, "digest": digest_of(content), "size": len(content)}

    layer = tar_of(root, with_tmp=True)
    config = {
        "architecture": "amd64",
        "os": "linux",
        "config": {
            "User": f"{USER}:{USER}",
            # The programs find their libraries by themselves only where /proc is mounted.
            "Env": [f"PATH=/{HOME}/bin", f"LD_LIBRARY_PATH=/{HOME}/lib"],
            "Entrypoint": [f"/{HOME}/bin/delta-policy-server"],
        },
        "rootfs": {"type": "layers", "diff_ids": [digest_of(layer)]},
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": MEDIA + "manifest.v1+json",
        "config": store("config.v1+json", json.dumps(config).encode()),
        "layers": [store("layer.v1.tar+gzip", gzip.compress(layer, 6, mtime=0))],
    }
    entry = store("manifest.v1+json", json.dumps(manifest).encode())
    entry["annotations"] = {"org.opencontainers.image.ref.name": f"delta-policy:{version}"}
    files["index.json"] = json.dumps({"schemaVersion": 2, "manifests": [entry]}).encode()
    files["oci-layout"] = b'{"imageLayoutVersion": "1.0.0"}'
    return files


def main() -> None:
    package, toolchain, archive = map(pathlib.Path, sys.argv[1:])
    version = package.name.removeprefix("delta-policy-").partition("-linux")[0]
    archive.write_bytes(tar_of(image_files(root_files(package, toolchain), version)))


if __name__ == "__main__":
    main()
