"""What do the columns of a memory hold, and how do they change?"""
