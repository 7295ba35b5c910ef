"""One reader per corpus format. A new format is one file and one line here."""

KINDS = {
    "synthetic-speech": "firstwords.encoders.corpora.spoken.synthetic_speech:SyntheticSpeech",
    "recordings": "firstwords.encoders.corpora.spoken.recordings:Recordings",
    "annotated": "firstwords.encoders.corpora.spoken.annotated:Annotated",
    "acorns": "firstwords.encoders.corpora.spoken.acorns:Acorns",
    "units": "firstwords.encoders.corpora.spoken.units:Units",
    "synthetic-text": "firstwords.encoders.corpora.transcribed.synthetic_text:SyntheticText",
    "synthetic-children": (
        "firstwords.encoders.corpora.transcribed.synthetic_children:SyntheticChildren"
    ),
    "chat": "firstwords.encoders.corpora.transcribed.chat:Chat",
    "childes-db": "firstwords.encoders.corpora.transcribed.childes_db:ChildesDb",
    "conllu": "firstwords.encoders.corpora.transcribed.conllu:Conllu",
    "text": "firstwords.encoders.corpora.transcribed.text:Text",
    "phonemes": "firstwords.encoders.corpora.phonemic.wordseg:PhonemeText",
    "synthetic-scenes": "firstwords.encoders.corpora.synthetic_scenes:SyntheticScenes",
    "joined": "firstwords.encoders.corpora.joining.joined:Joined",
    "trials": "firstwords.encoders.corpora.trials:Trials",
    "looks": "firstwords.encoders.corpora.looks:Looks",
}
