"""Finds or installs a compiler, and is the only package that starts one.

Every function here may be called from several threads or processes at once.
"""
