fn main() {
    use skirmish_navmesh::BakeSettings;
    let ogre = BakeSettings::for_agent(0.9, 3.0).with_max_climb(0.8);
}
