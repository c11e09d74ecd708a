# Mutants that no test can catch, and why. The runner prints each survivor in this form.
