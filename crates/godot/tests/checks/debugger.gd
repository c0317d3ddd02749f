extends "suite.gd"
## The live debugger, ordered about as its page does.


## Blocks, so that no tick passes meanwhile.
func give(order):
	var parts = world.get_debugger_url().trim_prefix("http://").split("/")
	var client = HTTPClient.new()
	client.connect_to_host(parts[0].get_slice(":", 0), parts[0].get_slice(":", 1).to_int())
	while client.get_status() in [HTTPClient.STATUS_RESOLVING, HTTPClient.STATUS_CONNECTING]:
		client.poll()
	var body = JSON.stringify({viewer = {id = 1, breakpoints = []}, order = order})
	client.request(HTTPClient.METHOD_POST, "/ask" + parts[1], [], body)
	while client.get_status() == HTTPClient.STATUS_REQUESTING:
		OS.delay_msec(1)
		client.poll()
	check(client.get_response_code() == 200, "the server takes " + order)


func test_the_page_pauses_steps_and_resumes_the_game():
	add_floor()
	add_world({interpolate = false, ticks_per_step = 2})
	var agent = add_agent("Walker", Vector3(-9, 0, 0))
	agent.move_to(Vector3(9, 0, 0))
	await wait(1)
	check(world.get_debugger_url() == "", "nothing is served unless it is asked for")
	world.live_debugger = true
	await wait(0.1)
	give("pause")
	await wait(0.2)
	for order in [["choose", 0], ["step", 1], ["resume", 6]]:
		var before = agent.get_body().position.x
		give(order[0])
		await wait(0.2)
		var steps = roundi((agent.get_body().position.x - before) / (4.0 / 30))
		check(steps == order[1], "%s takes %d steps, not %d" % (order + [steps]))
	give("pause")
	await wait(0.2)
	check(get_tree().paused, "the whole tree is paused")
	world.free()
	await wait(0.1)
	check(not get_tree().paused, "the pause ends with the world")
