"""Random Indexing (Karlgren and Sahlgren), as Baroni, Lenci and Onnis use it."""

from firstwords.agents.memories.histories import Dimensions, Histories, HistoryOptions
from firstwords.agents.memories.wordspace import Stopping


class RI(Histories):
    """Random Indexing: h_t += s_c, which is blind to the order of whole transcripts."""

    about = (
        "It used Random Indexing {@kanerva2000}, in the form of {@baroni2007:t}. A target's "
        "vector was the sum of the sparse random signatures of its contexts."
    )
    tuned = "are the settings that did best on the Lara corpus in the ISA paper"

    class Options(Stopping, HistoryOptions):
        dimensions: Dimensions = 2400
        """The length of signatures and histories."""

    options: Options
