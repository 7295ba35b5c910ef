"""One reader per corpus format. A new format is one file and one line here."""

KINDS = {
    "synthetic-speech": "firstwords.encoders.corpora.synthetic_speech:SyntheticSpeech",
    "recordings": "firstwords.encoders.corpora.recordings:Recordings",
    "acorns": "firstwords.encoders.corpora.acorns:Acorns",
    "units": "firstwords.encoders.corpora.units:Units",
    "synthetic-text": "firstwords.encoders.corpora.synthetic_text:SyntheticText",
    "chat": "firstwords.encoders.corpora.chat:Chat",
    "conllu": "firstwords.encoders.corpora.conllu:Conllu",
    "text": "firstwords.encoders.corpora.text:Text",
    "trials": "firstwords.encoders.corpora.trials:Trials",
}
