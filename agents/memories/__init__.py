"""One file per memory. A new memory is one file and one line here."""

KINDS = {
    "nmf": "firstwords.agents.memories.nmf:NMF",
    "isa": "firstwords.agents.memories.isa:ISA",
    "ri": "firstwords.agents.memories.ri:RI",
    "svd": "firstwords.agents.memories.svd:SVD",
    "delta": "firstwords.agents.memories.delta:Delta",
    "episodic": "firstwords.agents.memories.episodic:Episodic",
    "kalman": "firstwords.agents.memories.kalman:Kalman",
    "ppmi": "firstwords.agents.memories.ppmi:PPMI",
    "tally": "firstwords.agents.memories.tally:Tally",
    "fazly": "firstwords.agents.memories.fazly:Fazly",
    "kachergis": "firstwords.agents.memories.kachergis:Kachergis",
    "propose-but-verify": "firstwords.agents.memories.propose_but_verify:ProposeButVerify",
    "pursuit": "firstwords.agents.memories.pursuit:Pursuit",
    "competition": "firstwords.agents.memories.competition:Competition",
    "contingency": "firstwords.agents.memories.contingency:Contingency",
    "segmenter": "firstwords.agents.memories.segmenters.segmenter:Segmenter",
    "transitions": "firstwords.agents.memories.segmenters.transitions:Transitions",
    "puddle": "firstwords.agents.memories.segmenters.puddle:Puddle",
    "phocus": "firstwords.agents.memories.segmenters.phocus:Phocus",
}
