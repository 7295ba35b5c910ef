"""Which words does the learner take to be alike?"""
