"""The toolchain's nginx on loopback, as a store's TLS front or as a plain proxy."""

import contextlib
import os
import socket
import subprocess

from tests.interop.scan import stores

CONFIGURATION = """
{user} daemon off; master_process off; pid nginx.pid; error_log error.log;
events {{}}
http {{
  access_log off; client_max_body_size 0; keepalive_requests 100000;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp;
  scgi_temp_path tmp;
  {servers}
}}
"""


def program():
    install = "source bazel/environment.sh; ensure_environment toolchain bazel/environment.yml"
    return subprocess.check_output(["bash", "-c", install], text=True).strip() + "/sbin/nginx"


def passing_to(port):
    """Streams each request on as it was signed."""
    return f"""location / {{
        proxy_pass http://127.0.0.1:{port}; proxy_set_header Host $http_host;
        proxy_http_version 1.1; proxy_request_buffering off; proxy_buffering off;
    }}"""


def certificate(folder):
    """Writes tls.crt and tls.key. Rust's clients refuse a server's certificate that is a CA's."""
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=s3 "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE "
        "-out tls.crt -keyout tls.key"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


@contextlib.contextmanager
def running(folder, port, servers):
    folder.mkdir()
    # As root, it looks up the group "nobody", which Debian lacks.
    user = "user root;" if os.geteuid() == 0 else ""
    (folder / "nginx.conf").write_text(CONFIGURATION.format(user=user, servers=servers))
    command = [program(), "-p", folder, "-e", "error.log", "-c", "nginx.conf"]
    tested = subprocess.run([*command, "-t"], capture_output=True, text=True)
    assert tested.returncode == 0, tested.stderr
    with stores.serving(command, lambda: socket.create_connection(("127.0.0.1", port)).close()):
        yield
