from tests.reminders.conftest import _ringing, ringing  # noqa: F401
from tests.tools.conftest import other, user  # noqa: F401
from tests.transfer.conftest import browser_of  # noqa: F401
