"""Differential prediction: do people with the same score perform alike, whatever their group?"""
