from firstwords.simulation.statistics.gist import Gist, clauses

HIGHER, OPEN = "was higher for {first} than for {second}", "between {first} and {second}"


def gist(phrase, first, second, what="accuracy", **more):
    return Gist(what, phrase, first, second, "difference" if phrase == OPEN else "", **more)


def test_like_findings_are_told_together_and_open_ones_apart():
    found = [
        gist(OPEN, "c", "b", values=("61%", "60%")),
        gist(HIGHER, "a", "b", values=("90%", "60%")),
        gist(HIGHER, "a", "{c}", values=("90%", "61%")),
    ]
    assert clauses(found) == [
        "accuracy was higher for a (90%) than for both b (60%) and {c} (61%)",
        "no difference is established between c (61%) and b (60%)",
    ]


def test_a_narrower_result_is_not_merged_with_a_wider_one():
    (said,) = clauses([gist(HIGHER, "a", "b"), gist(HIGHER, "a", "c", limit="new speakers")])
    assert said.endswith(
        "b, and was higher for a than for c, though this is not shown for new speakers"
    )


def test_the_cases_of_an_outcome_are_named_or_counted_and_have_no_one_value():
    def over(*phrases):
        return clauses(
            [
                gist(x, "a", "b", values=(str(i), "0"), given={"learner": "pqrstu"[i]})
                for i, x in enumerate(phrases)
            ]
        )

    assert over(HIGHER, OPEN, HIGHER) == [
        "accuracy was higher for a than for b with the p and r learners",
        "no difference is established between a (1) and b (0) with the q learner",
    ]
    assert over(*[HIGHER] * 5, OPEN)[0].endswith("in 5 of the 6 cases")


def test_an_open_result_of_another_measure_names_it():
    found = [gist(HIGHER, "a", "b"), gist(OPEN, "a", "b", "recall"), gist(OPEN, "a", "c")]
    assert clauses(found)[1] == (
        "no difference is established in recall between a and b; nor in accuracy between a and c"
    )


def test_a_measure_is_named_once():
    found = [gist(HIGHER, "a", "b", f"recall on {x}", measure="recall") for x in ("nouns", "verbs")]
    assert clauses(found)[0].endswith("; on verbs it was higher for a than for b")


def test_too_many_outcomes_are_counted():
    found = [gist(HIGHER if i < 5 else OPEN, str(i), "b") for i in range(7)]
    assert clauses(found) == [
        "of 7 comparisons, 5 established a difference or a likeness, and 2 left it open"
    ]
