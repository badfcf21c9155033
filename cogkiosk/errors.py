"""The one error that is shown to people."""


class UserError(Exception):
    """Something that a person can mend. The message is one line that names the cause."""


def reason(error: OSError) -> str:
    """The system's own words for a failure, without its number and path."""
    return (error.strerror or str(error)).lower()
