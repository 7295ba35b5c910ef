"""How an infant behaves in the lab, given a learner's evidence. Nothing here learns."""
