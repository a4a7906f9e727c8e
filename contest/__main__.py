from contest.management.cli import main

main()
