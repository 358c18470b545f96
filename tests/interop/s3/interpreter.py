"""The job: it runs each line of Python that it is sent, and knows nothing of the gate.

One process takes many steps, since importing an engine costs more than they do.
"""

import json
import os
import signal
import sys

STEP_SECONDS = 300

replies = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)
names = {}
for line in sys.stdin:
    source = json.loads(line)
    signal.alarm(STEP_SECONDS)
    try:
        code = compile(source, "<job>", "eval")
    except SyntaxError:
        code = compile(source, "<job>", "exec")
    try:
        reply = {"value": eval(code, names)}
    except Exception as failure:
        reply = {"error": f"{type(failure).__name__}: {failure}"}
    signal.alarm(0)
    print(json.dumps(reply, default=str), file=replies)
