"""The steps that compile and link, made from plain values.

A build keeps those values, so that after an edit the next one can make these steps without a plan.
Nothing here may import the readers of cart.yaml or assets.yaml.
"""

COMPILE, LINK, HOST = "compile", "link", "host"
