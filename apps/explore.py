"""The explorer, for `panel serve apps/explore.py --address 127.0.0.1`."""

from explorer.app import TITLE, create_app

create_app().servable(TITLE, location=False)
