"""Speech that is already a sequence of codes."""

from firstwords.encoders.corpora.manifest import describe
from firstwords.encoders.corpora.reader import FileOptions, Reader
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.errors import refuse
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.tables import read_table


class Units(Reader):
    """A CSV with `units` (codes or phones, split by spaces) and `keywords`."""

    Options = FileOptions

    def read(self) -> Corpus:
        path = self.options.path
        rows = read_table(path, ["units", "keywords"], self.options.encoding, "corpus.encoding")
        units = rows.columns["units"]
        refuse(
            f"{path}: rows need at least two units, split by spaces.",
            [f"line {line}" for line, x in zip(rows.lines, units, strict=True) if " " not in x],
        )
        table, keywords, notes = describe(rows, [f"row {i + 1}" for i in range(len(units))])
        symbols = Symbols.of(cell.split() for cell in units)
        return Corpus(str(path), "units", table, keywords, symbols, notes=tuple(notes))
