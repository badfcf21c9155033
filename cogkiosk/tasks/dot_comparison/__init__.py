"""The precision of the approximate number sense: which colour has more dots?"""
