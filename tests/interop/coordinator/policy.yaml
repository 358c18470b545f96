version: 1
rules:
  - name: bi-stays-readable
    locations: ["*/bi_*"]
    readers: ["delta-rs-python-pyarrow@1.6.3"]
