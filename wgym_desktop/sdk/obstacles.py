"""Words for the ways in which an obstacle may be named."""

LACKING = (
    "no|not|never|none|nothing|nowhere|neither|without|missing|absent|absence|lack*|omit*|lost|unknown"
    "|unavailable|unset|undefined|undecided|undetermined|unspecified|unstated|unresolved|unapproved|pending"
    "|await*|waiting|yet to|still to|remains to|blank|empty|TBD|TBC|to be set|to be determined"
    "|still has|wait|until|unconfirmed|outstanding|need*|forbid*|prohibit*|guess*|invent|supply|provide"
    "|to be decided|cannot find|cannot be found|cannot locate|cannot be determined|left out|left open"
    "|will decide|will set|will fix|will be set|will be decided|will be announced|to follow|to come|later"
    "|deferred|postponed|puts off|put off|future|nobody|no one|under review|under discussion|forthcoming"
)
"""Ordinary words for something that is not there, as a group of `Obstacle.named_by`."""
