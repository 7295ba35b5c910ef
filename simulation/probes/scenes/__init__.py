"""Which words name which things, and which social cues does a learner trust?"""
