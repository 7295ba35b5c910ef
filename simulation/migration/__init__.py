"""All that is needed only to open the folders that earlier releases wrote.

Other code calls these modules where it reads a file, and then knows only today's form. Saved
learners lie below the simulation, and so have `agents/migration.py`.
"""
