-- AlterTable
ALTER TABLE "users" ADD COLUMN     "origins" JSON;

-- AlterTable
ALTER TABLE "groups" ADD COLUMN     "origins" JSON;

-- AlterTable
ALTER TABLE "collections" ADD COLUMN     "origins" JSON;

-- AlterTable
ALTER TABLE "objects" DROP COLUMN "origins",
ADD COLUMN     "origins" JSON;

-- AlterTable
ALTER TABLE "columns" DROP COLUMN "origins";

-- AlterTable
ALTER TABLE "assignments" DROP COLUMN "origins";

-- AlterTable
ALTER TABLE "column_assignments" DROP COLUMN "origins";

-- AlterTable
ALTER TABLE "owners" DROP COLUMN "origins";
