"""Commits that boto3 and pyarrow put, in the spellings that their own signers make."""

from tests.interop.s3.lake import DENIED
from tests.interop.tally import failing_with

SDKS = """
import boto3, botocore.config, json, ssl, urllib.error, urllib.request
from pyarrow import fs
def connect(endpoint):
    global s3, sent, arrow, trust
    roots, sent = os.environ["SSL_CERT_FILE"], []
    config = botocore.config.Config(signature_version="s3v4", s3={"addressing_style": "path"})
    s3 = boto3.client("s3", endpoint_url=endpoint, verify=roots, config=config)
    s3.meta.events.register("before-send", lambda request, **_: sent.append(dict(request.headers)))
    arrow = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_delayed_open=True,
        tls_ca_file_path=roots)
    trust = ssl.create_default_context(cafile=roots)
def put(key, body):
    s3.put_object(Bucket="lake", Key=key, Body=body)
def presigned(key, body):
    url = s3.generate_presigned_url("put_object", {"Bucket": "lake", "Key": key})
    request = urllib.request.Request(url, body, {"Content-Type": "text/plain"}, method="PUT")
    try:
        urllib.request.urlopen(request, context=trust).close()
    except urllib.error.HTTPError as error:
        raise OSError(error.read().decode())
def stream(key, body):
    with arrow.open_output_stream(f"lake/{key}") as output:
        output.write(body)
"""
WAYS = {"boto3's PUT": "put", "a presigned URL": "presigned", "pyarrow's PUT": "stream"}


def _check_puts(tally, lake, job, name):
    job("write_deltalake(ROOT + '/dev/sdk_bad', rows(1), configuration=VECTORS)")
    job("write_deltalake(ROOT + '/dev/sdk_good', rows(1))")
    first = f"_delta_log/{0:020}.json"
    bad, good = (lake.read(f"s3://lake/{name}/dev/sdk_{each}/{first}") for each in ("bad", "good"))
    for label, way in WAYS.items():
        table, key = f"s3://lake/{name}/bi/{way}", f"{name}/bi/{way}/{first}"
        with tally.check(f"{name}: {label} is checked, stored as it is, and overwrites nothing"):
            with lake.refusing(job, table, *DENIED):
                job(f"{way}('{key}', {bad})")
            job(f"{way}('{key}', {good})")
            with failing_with("already"):
                job(f"{way}('{key}', {bad})")
            assert lake.read(f"{table}/{first}") == good


def as_the_jobs_endpoint(tally, lake, job, name):
    job(f"{SDKS}connect(os.environ['AWS_ENDPOINT_URL'])")
    _check_puts(tally, lake, job, name)
    target = f"Bucket='lake', Key='{name}/bi/indirect/_delta_log/{0:020}.json'"
    with tally.check(f"{name}: a copy or a multipart upload onto a commit's name is refused"):
        source = f"lake/{name}/dev/sdk_bad/_delta_log/{0:020}.json"
        for call in (
            f"s3.copy_object({target}, CopySource='{source}')",
            f"s3.create_multipart_upload({target})",
        ):
            with failing_with("DeltaPolicyDenied", "cannot be checked"):
                job(call)
        assert not lake.files(f"s3://lake/{name}/bi/indirect")
    with tally.check(f"{name}: a data file's multipart upload goes through"):
        job(f"stream('{name}/large', bytes(range(256)) * 100_000)")
        assert lake.read(f"s3://lake/{name}/large") == bytes(range(256)) * 100_000


def over_tls(tally, lake, job, name, endpoint):
    job(f"{SDKS}connect('{endpoint}')")
    _check_puts(tally, lake, job, name)
    with tally.check(f"{name}: boto3's bodies were aws-chunked"):
        assert job("len(sent) > 0 and all('aws-chunked' in str(each) for each in sent)")
