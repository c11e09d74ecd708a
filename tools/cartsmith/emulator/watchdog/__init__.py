"""cartsmith's own console, which stops at hardware faults and counts cycles."""
