fn main() {
    fn pose(actor: skirmish::ActorView<'_>) {
        let animation = actor.animation();
        println!("{} m/s", animation.locomotion.ground_speed);
        for (clip, weight) in animation.clips {
            println!("{clip} at {weight}");
        }
        for layer in animation.fading.iter().chain(&animation.montage) {
            println!("{} at {} s, weight {}", layer.name, layer.time, layer.weight);
        }
    }
}
