"""Find the headline, the story and the date in a news page, by rules that name no site."""

import warnings

# Importing trafilatura looks for SOCKS support, which nothing here uses.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")
