"""One file per memory. A new memory is one file and one line here."""

KINDS = {
    "nmf": "firstwords.agents.memories.nmf:NMF",
    "isa": "firstwords.agents.memories.isa:ISA",
    "ri": "firstwords.agents.memories.ri:RI",
    "svd": "firstwords.agents.memories.svd:SVD",
    "delta": "firstwords.agents.memories.delta:Delta",
    "kalman": "firstwords.agents.memories.kalman:Kalman",
    "ppmi": "firstwords.agents.memories.ppmi:PPMI",
}
