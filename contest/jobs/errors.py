class JobFailed(Exception):
    """A job that a command was waiting for raised an error. Workers will try it again."""
