fn main() {
    use skirmish::{Game, Geometry};

    struct MyGame;

    impl Game for MyGame {
        type View<'w> = &'w dyn Geometry;
        type Command = ();

        fn shorten<'a, 'w: 'a>(view: &'a Self::View<'w>) -> &'a Self::View<'a> {
            view
        }

        fn geometry<'a>(view: &'a Self::View<'a>) -> Option<&'a dyn Geometry> {
            Some(*view)
        }
    }
}
