class InvalidInput(ValueError):
    """Input that breaks a rule. The message is written for the person who gave it."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field
