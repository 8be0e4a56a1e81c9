"""Reads what bench-trace has stored and written."""
import json
import re
import select
import signal

from stored import query


def stored(product, metric="calls"):
    """Each case's value in the newest run, summed over its launches."""
    return dict(query(product, f"SELECT name, sum(value) FROM results WHERE metric = '{metric}' "
                      "AND run = (SELECT max(run) FROM runs) GROUP BY name"))


def is_complete(product):
    return bool(query(product, "SELECT complete FROM runs ORDER BY run DESC")[0][0])


def lost(message):
    return sum(map(int, re.findall(r"lost (\d+) record", message)))


def timeline(product, name="trace.json"):
    """The slices of a Chrome trace, each with the name of its track."""
    events = json.loads((product.folder / name).read_text(encoding="utf-8"))
    tracks = {(event["pid"], event["tid"]): event["args"]["name"]
              for event in events if event["name"] == "thread_name" and event["ph"] == "M"}
    return [{**event, "track": tracks[event["pid"], event["tid"]]}
            for event in events if event["ph"] == "X"]


def trace_unattended(product, *program):
    """Keeps bench-trace stopped between the program's two `line` steps. Gives its messages."""
    with product.start("bench-trace", "--", *program, start_new_session=True) as tracer:
        tracer.stdout.readline()
        tracer.send_signal(signal.SIGSTOP)
        try:
            print(file=tracer.stdin, flush=True)
            has_come = select.select([tracer.stdout], [], [], 20)[0]
        finally:
            tracer.send_signal(signal.SIGCONT)
        message = tracer.communicate("\n")[1]
    assert has_come and tracer.returncode == 0, f"exit {tracer.returncode}:\n{message}"
    return message
