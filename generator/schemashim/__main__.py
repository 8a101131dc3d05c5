from schemashim.cli import main

main()
