"""Does the learner know what a word names, and since when?"""
