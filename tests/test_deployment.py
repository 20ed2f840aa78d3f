from benchmarks.breaking import break_things
from benchmarks.lab import postgres_program


def test_a_labs_layout_keeps_its_promises_while_each_part_is_killed(program):
    for name in (postgres_program("initdb") or "initdb", "redis-server", "caddy"):
        program(name)
    faults = break_things()
    assert faults == dict.fromkeys(faults, 0)
