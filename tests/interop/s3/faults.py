"""The delta-rs scenarios of the writers suite, on S3 with no policy."""

from tests.interop.writers.delta_rs_scenarios import SCENARIOS
from tests.interop.writers.expected import DELTA_RS_FAULTS


def run(tally, lake):
    faults = {name: fault for name, fault in DELTA_RS_FAULTS.items() if fault.denied}
    with lake.job("faults") as job:
        job("from tests.interop.writers.delta_rs_scenarios import SCENARIOS")
        for name in SCENARIOS:
            table = f"s3://lake/faults/{name}"
            steps = f"for step in SCENARIOS['{name}']: step('{table}')"
            if fault := faults.get(name):
                with tally.check(f"delta-rs/{name}: version {fault.version} is refused"):
                    denial = f"Delta Policy denied version {fault.version} "
                    with lake.denying_once(job, table, denial, fault.subject):
                        job(steps)
                    assert lake.versions(table) == list(range(fault.version))
            else:
                with tally.check(f"delta-rs/{name}: every commit lands"):
                    job(steps)
                    assert lake.versions(table)
        with tally.check("the gate denied those commits and no others"):
            lake.check_all_were_checked(job, "faults")
            expected = [(f"s3://lake/faults/{name}", f.version) for name, f in faults.items()]
            assert sorted(lake.decisions("faults", "denied")) == sorted(expected)
            print(f"{len(expected)} denied, {len(lake.decisions('faults', 'allowed'))} allowed")
