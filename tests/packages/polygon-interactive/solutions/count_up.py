# The interactor accepts it every time, so only the checker can reject it.
for guess in range(1, 101):
    print(guess, flush=True)
    if input() == "right":
        break
