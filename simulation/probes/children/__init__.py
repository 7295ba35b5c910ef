"""Does the learner know the words that children say?"""
