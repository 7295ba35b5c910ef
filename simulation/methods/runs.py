"""The Methods of a folder that `run` wrote, section by section."""

from firstwords.simulation.folders.results import Results
from firstwords.simulation.methods import caregivers, corpus, schedules
from firstwords.simulation.methods.analysis import analysis
from firstwords.simulation.methods.design import design
from firstwords.simulation.methods.layout import Layout
from firstwords.simulation.methods.learners import learners
from firstwords.simulation.methods.paper import Paper
from firstwords.simulation.methods.point import AtPoint
from firstwords.simulation.methods.probes import comparisons, probes
from firstwords.simulation.methods.remarks import variety
from firstwords.simulation.methods.sources import software
from firstwords.simulation.statistics.conditions import Labels
from firstwords.simulation.statistics.families import declared_answers


def of_runs(results: Results) -> Paper:
    record = results.record
    labels = [point.labels for point in record.points]
    points = list(AtPoint.each_of(results))
    paper = Paper()

    paper.section("Design")
    for part in design(results):
        paper.say(part)

    paper.section("Corpus")
    Layout(paper, labels, "corpus").write([[corpus.corpus(point)] for point in points])
    Layout(paper, labels, "source").write([list(corpus.sources(point)) for point in points])
    layout = Layout(paper, labels, "data", caption="Settings of the split.")
    layout.write([[corpus.size_and_split(point)] for point in points])

    paper.section("Encoding")
    Layout(paper, labels, "encoder").write([[corpus.encoder(point)] for point in points])
    Layout(paper, labels, "visual input").write([[corpus.visual(point)] for point in points])

    paper.section("Learners")
    Layout(paper, labels, "learner").write([list(learners(point)) for point in points])

    paper.section("Input schedules")
    _schedules(paper, labels, points)
    paper.say(variety(record))

    paper.section("Measures")
    Layout(paper, labels, "probe").write([list(probes(point)) for point in points])
    for paragraph in comparisons(record):
        paper.say(paragraph)

    paper.section("Statistical analysis")
    for part in analysis(declared_answers(results)):  # each a paragraph or a `Table`
        paper.say(part)

    paper.section("Software")
    spoken = any(census.medium == "audio" for census in record.corpora.values())
    paper.say(software(record.versions, unused=[] if spoken else ["librosa"]))
    return paper


def _schedules(paper: Paper, labels: Labels, points: list[AtPoint]) -> None:
    layout = Layout(paper, labels, "schedule", table_first=True)
    layout.write([list(schedules.schedules(point)) for point in points])
    layout.write([[schedules.overlap(point)] for point in points])

    for name in dict.fromkeys(name for point in points for name in point.design.schedules):
        layout = Layout(paper, labels, "stage", caption=f"The stages of “{name}”.")
        layout.write([list(schedules.stages(point, name)) for point in points])

    speaking = [
        list(caregivers.caregivers(point.record, point.design.schedules)) for point in points
    ]
    if any(speaking):
        paper.say([caregivers.TURNS])
        Layout(paper, labels, "caregiver", called="in ").write(speaking)
