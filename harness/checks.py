class WrongReply(Exception):
    """A figure counts only if the work was really done."""


def expect(condition: object, reply: object) -> None:
    if not condition:
        raise WrongReply(str(reply)[:1000])
