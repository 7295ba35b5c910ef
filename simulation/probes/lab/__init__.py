"""How would the learner do in an infant experiment?"""
