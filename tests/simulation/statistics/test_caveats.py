from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.contrast import findings


def test_a_caveat_of_several_tests_is_given_once(study, rng):
    made = study(rng.uniform(0.4, 0.6, 5), rng.uniform(0.4, 0.6, 5))
    made.add(rng.uniform(0.4, 0.6, 5), "longer", points=[20])
    asked = [Hypothesis(name=x, compare={"schedule": [x, "longer"]}) for x in ("mixed", "blocked")]
    found = findings(made.results, asked)
    texts, once = answers.verdicts(found)
    assert not any("alike" in x for x in texts) and all("amounts" in x for x in texts)
    assert len(once) == 1 and "does not show" in once[0]
    texts, once = answers.verdicts(findings(made.results, asked[:1] * 2))
    assert "amounts" not in texts[0] and once[1].startswith("In every comparison, the conditions")
    (text,), once = answers.verdicts(found[:1])
    assert "does not show" in text and "different amounts" in text and not once
    found[0].notes.append("Near 0.5. Or so.")
    assert answers.notes(found)[-1] == "Near 0.5. Or so. This applies to: mixed."
