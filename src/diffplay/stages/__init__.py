"""The workflow's steps, from files to a file. Each is a module with `run`, and a subcommand of the same name.

A job reruns when the code that its module imports changes, so each imports only what it uses.
"""
