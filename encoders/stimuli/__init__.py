"""What is played in a lab: speech that is no part of the corpus."""
