(* Runs the extracted specification. Each line of input is a function's name and its arguments in
   hex. Each line of output is the result in hex, or "rejected". An accepted signature gives an
   empty line. *)

let of_hex text =
  List.init (String.length text / 2) (fun i -> Z.of_string_base 16 (String.sub text (2 * i) 2))

let to_hex data = String.concat "" (List.map (Z.format "%02x") data)

let verdict accepted = if accepted then Some [] else None

let call name arguments =
  match (name, arguments) with
  | "x25519", [ scalar; point ] -> Some (Spec.run_x25519 scalar point)
  | "x25519_base", [ scalar ] -> Some (Spec.run_x25519_base scalar)
  | "x25519_dh", [ scalar; point ] -> Spec.run_x25519_dh scalar point
  | "kummer_scalarmult", [ scalar; point ] -> Some (Spec.run_kummer_scalarmult scalar point)
  | "kummer_public_key", [ secret ] -> Some (Spec.run_kummer_public_key secret)
  | "kummer_dh", [ secret; peer ] -> Spec.run_kummer_dh secret peer
  | "sha512", [ message ] -> Some (Spec.run_sha512 message)
  | "ed25519_decode", [ data ] -> Spec.run_ed25519_decode data
  | "ed25519_domain", [ [ prehashed ]; context ] -> Some (Spec.run_ed25519_domain prehashed context)
  | "ed25519_public_key", [ seed ] -> Some (Spec.run_ed25519_public_key seed)
  | "ed25519_sign", [ dom; seed; message ] -> Some (Spec.run_ed25519_sign dom seed message)
  | "ed25519_verify", [ dom; key; message; signature ] ->
      verdict (Spec.run_ed25519_verify true dom key message signature)
  | "ed25519_verify_zip215", [ dom; key; message; signature ] ->
      verdict (Spec.run_ed25519_verify false dom key message signature)
  | _ -> failwith ("no function " ^ name ^ " takes these arguments")

let answer line =
  let words = String.split_on_char ' ' line in
  let result = call (List.hd words) (List.map of_hex (List.tl words)) in
  Option.fold ~none:"rejected" ~some:to_hex result

let () = try while true do print_endline (answer (read_line ())) done with End_of_file -> ()
