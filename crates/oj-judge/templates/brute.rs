//! A solution that is plainly right, however slow. It can use all that the real one can.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();

    // Until this is replaced, `stress` stops here, and so saves no sample with a wrong answer.
    todo!("write the brute force in {}, for inputs such as {:?}", file!(), input);
}
