from diffplay.cli import main

main()
