"""What `make run` starts: the Slack bot if its token is set, else the terminal chat."""

import os
import sys

from dotenv import dotenv_values

from bot.cli.main import main

if __name__ == "__main__":
    given = {name for name, value in {**dotenv_values(".env"), **os.environ}.items() if value}
    if "SLACK_BOT_TOKEN" not in given:
        sys.argv[1:] = ["chat"]
    elif "SLACK_SIGNING_SECRET" in given and "SLACK_APP_TOKEN" not in given:
        sys.argv[1:] = ["serve", "--http"]
    else:
        sys.argv[1:] = ["serve"]
    main()
