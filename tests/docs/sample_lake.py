"""Writes the tutorial's lake of three empty Delta tables: python sample_lake.py FOLDER"""

import json
import pathlib
import sys
import uuid

COLUMNS = {"id": "long", "note": "string"}
PLAIN = {"minReaderVersion": 1, "minWriterVersion": 2}


def with_feature(name):
    features = {"readerFeatures": [name], "writerFeatures": [name]}
    return {"minReaderVersion": 3, "minWriterVersion": 7, **features}


TABLES = {"bi/orders": PLAIN, "bi/visits": with_feature("v2Checkpoint"), "raw/events": PLAIN}


def write_table(folder, protocol):
    fields = [{"name": n, "type": t, "nullable": True, "metadata": {}} for n, t in COLUMNS.items()]
    metadata = {
        "id": str(uuid.uuid4()),
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps({"type": "struct", "fields": fields}),
        "partitionColumns": [],
        "configuration": {},
    }
    actions = {"protocol": protocol}, {"metaData": metadata}
    log = folder / "_delta_log"
    log.mkdir(parents=True)
    (log / f"{0:020}.json").write_text("".join(json.dumps(each) + "\n" for each in actions))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for path, protocol in TABLES.items():
        write_table(pathlib.Path(sys.argv[1], path), protocol)
